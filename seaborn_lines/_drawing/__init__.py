"""Convert fits to matplotlib artists. No statistics are computed here."""
