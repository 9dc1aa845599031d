"""Answers as lines of text for people, which the command line and the API both show.

An answer's class calls its wording here, so these modules name those classes in annotations alone.
"""
