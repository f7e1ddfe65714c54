"""Tide heights from a single lunar wave."""

import math

__all__ = ["Harbour", "Station", "to_feet"]

_PERIOD_HOURS = 12.42


class Station:
    def __init__(self, name, amplitude):
        self.name = name
        self.amplitude = amplitude

    def height(self, hour, offset=0.0):
        return offset + self.amplitude * math.cos(math.tau * hour / _PERIOD_HOURS)

    def table(self, hours=24, step=1):
        return [self.height(hour) for hour in range(0, hours, step)]


class Harbour(Station):
    def is_open(self, hour, draught):
        return self.height(hour) > draught


def to_feet(metres):
    return metres / 0.3048
