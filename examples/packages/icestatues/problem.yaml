problem_format_version: 2025-09
name: Ice Statues
uuid: 90e2a0af-9476-4851-842f-7703479b0173
limits:
  time_limit: 1
  memory: 256
