problem_format_version: 2025-09
name: Footbridges
uuid: 5989c838-9fa9-4228-87f7-4fb2dd32a57c
limits:
  time_limit: 2
  memory: 256
