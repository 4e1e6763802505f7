"""The bundled data sets. `data/README.md` has their sources and terms."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

if TYPE_CHECKING:
    from pandas import DataFrame

FOLDER = Path(__file__).parent / "data"


def houses() -> tuple[np.ndarray, np.ndarray]:
    """Sizes in square feet and prices in dollars of 15 toy houses."""
    size, price = np.loadtxt(FOLDER / "houses.csv", delimiter=",", skiprows=1, unpack=True)
    return size, price


def ames() -> DataFrame:
    """2,930 house sales in Ames, Iowa, from 2006 to 2010."""
    return _table("ames")


def anscombe() -> DataFrame:
    """Four sets of 11 points that share one fitted line."""
    return _table("anscombe")


def cars() -> DataFrame:
    """Fuel economy and build of 392 cars."""
    return _table("cars")


def co2() -> DataFrame:
    """Monthly CO₂ at Mauna Loa, from 1958 to 2001."""
    return _table("co2")


def penguins() -> DataFrame:
    """Measurements of 344 penguins. Some are missing."""
    return _table("penguins")


def us_crime() -> DataFrame:
    """Crime and police spending in 47 US states in 1960. The columns have no units."""
    return _table("us_crime")


def _table(name: str) -> DataFrame:
    import pandas as pd  # slow to load, and the first lessons do without it

    return pd.read_csv(FOLDER / f"{name}.csv")
