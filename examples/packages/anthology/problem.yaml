problem_format_version: 2025-09
name: Anthology
uuid: dd7a4399-52a6-47c0-bb3c-bd9d843d437a
limits:
  time_limit: 1
  memory: 256
