max_score: 40
score_aggregation: pass-fail
input_validator_args:
- --subtask
- '1'
output_validator_args:
- float_tolerance
- '0.0001'
