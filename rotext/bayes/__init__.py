"""Features, counts, the two scoring methods and calibration. Nothing here knows Romanian."""
