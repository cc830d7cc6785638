"""From records to tables: means, bootstrap intervals, power laws and verdicts."""
