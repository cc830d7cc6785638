"""What a chapter derives its tables from."""

import pandas as pd

from hboa.experiments import manifest


class Results(manifest.Results):
    """A study's records, and bisections.csv as it was written, so that every route gives the same bytes."""

    def __init__(self, records: manifest.Results, bisections: pd.DataFrame) -> None:
        vars(self).update(vars(records))
        self.config = self.manifest.study
        self.bisections = bisections

    def section(self, name: str) -> pd.DataFrame:
        return self.bisections[self.bisections["section"] == name]
