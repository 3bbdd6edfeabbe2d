problem_format_version: 2025-09
type: scoring
name: means
uuid: e0f7e89d-e6bb-5531-b393-dae21a7e3889
license: unknown
limits:
  memory: 256
  time_limit: 1.0
