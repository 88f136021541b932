from tests.engine.rounds.driver import round_driver as playing

__all__ = ["playing"]
