"""The trained model and its explanations."""

from sail.model.model import Model, load

__all__ = ["Model", "load"]
