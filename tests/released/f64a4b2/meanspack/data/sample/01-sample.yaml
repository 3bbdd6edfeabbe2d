description: the sample (gridfuzz pack, seed 1)
