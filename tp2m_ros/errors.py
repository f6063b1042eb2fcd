"""Errors whose message is meant for the user."""


class Tp2mError(Exception):
    """Something the user can fix. Commands print it and nodes log it, without a traceback."""


class InputError(Tp2mError, ValueError):
    """An image, calibration, box, file or setting that cannot be used."""


class BackendError(Tp2mError, RuntimeError):
    """A backend that cannot run on this machine, or whose results differ from torch's."""
