"""From a finished study's folder to its tables, figures and article."""
