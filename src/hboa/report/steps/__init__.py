"""The work of each stage: `run(folder, chapter)` returns the files that it made, by path.

Each step has a module of its own, so a job imports only what it needs and an edit reruns only its users.
"""
