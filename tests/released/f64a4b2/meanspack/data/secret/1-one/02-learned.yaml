description: large patterns with the largest and rarest answers, the most work, or
  a number that just binds (gridfuzz pack, seed 1)
