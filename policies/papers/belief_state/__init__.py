"""Kotti et al. 2018: four belief representations over PyDial's summary actions."""
