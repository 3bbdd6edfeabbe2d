max_score: 60
score_aggregation: pass-fail
output_validator_args:
- float_tolerance
- '0.0001'
