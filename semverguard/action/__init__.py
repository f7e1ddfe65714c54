"""The GitHub Action. `action.yml` only starts `install.py` and then this package."""
