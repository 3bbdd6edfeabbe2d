name: Walls
