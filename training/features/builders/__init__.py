"""What makes the artifacts of a feature family. A family names its module as its `builder`.

A module has one of two functions. `build(corpus)` counts the arrays of the family's one file from
the user's translations. `find(family, settings)` gives files that do not depend on those, by name,
and none where the languages have none.
"""
