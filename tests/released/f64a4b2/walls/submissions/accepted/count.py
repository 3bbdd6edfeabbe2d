input()
print(input().count("#"))
