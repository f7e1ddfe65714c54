"""Answering the doubts that a comparison leaves, from what lies outside the two APIs."""
