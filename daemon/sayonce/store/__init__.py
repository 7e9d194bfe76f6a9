"""The ledger (SQLite), which is the truth, and the index (LanceDB), which answers searches."""
