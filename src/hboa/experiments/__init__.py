"""From a study file to stored records: cells, seeds, bisection, the store and provenance."""
