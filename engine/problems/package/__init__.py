"""ICPC problem packages."""

from engine.problems.package.folder import Package, read_program

__all__ = ["Package", "read_program"]
