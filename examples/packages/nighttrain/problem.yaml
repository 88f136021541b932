problem_format_version: 2025-09
name: Night Train
uuid: 54a93a03-e0f7-4bf8-a160-314e3fa8c828
limits:
  time_limit: 2
  memory: 256
