max_score: 100
output_validator_args:
- float_tolerance
- '0.0001'
