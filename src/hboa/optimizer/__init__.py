"""The library: ask and tell, racing populations, the hill climber, and results."""
