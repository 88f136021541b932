"""Practice rounds: timed contests judged on tests that kits make. `service.py` is the API."""
