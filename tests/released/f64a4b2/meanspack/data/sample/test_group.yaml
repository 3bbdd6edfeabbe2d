output_validator_args:
- float_tolerance
- '0.0001'
