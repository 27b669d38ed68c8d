"""The signal `qe`, an estimate of a candidate's quality: where it comes from, and how it counts."""

NAME = "qe"
