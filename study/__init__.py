"""Protocols, tasks, logs, questionnaires and the report. Nothing here reads Blender's data."""
