"""Shipped cases, one folder per problem, and the zoo of right and wrong programs in solutions/."""
