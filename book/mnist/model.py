"""The settings of one support vector machine, and the kernel that they define."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from sklearn.metrics.pairwise import pairwise_kernels
from sklearn.svm import SVC

from .errors import MnistError

Floats = NDArray[np.float64]

KERNEL_PARAMETERS = {"linear": (), "poly": ("gamma", "degree", "offset"), "rbf": ("gamma",)}


@dataclass(frozen=True)
class Model:
    """A kernel and C. The kernel reads only the fields listed in `KERNEL_PARAMETERS`."""

    kernel: str = "rbf"
    C: float = 1.0
    gamma: float = 1.0
    degree: int = 3
    offset: float = 0.0

    def __str__(self) -> str:
        settings = (f"{name} = {value:g}" for name, value in self.settings().items())
        return ", ".join((self.kernel, *settings))

    def settings(self) -> dict[str, float]:
        return {name: getattr(self, name) for name in (*KERNEL_PARAMETERS[self.kernel], "C")}

    def kernel_matrix(self, rows: Floats, columns: Floats) -> Floats:
        return pairwise_kernels(
            rows, columns, metric=self.kernel, filter_params=True, **self._library_parameters()
        )

    def plain_svc(self) -> SVC:
        """The same model as an `SVC` that evaluates the kernel itself."""
        return SVC(kernel=self.kernel, C=self.C, **self._library_parameters())

    def check_range(self, features: Floats) -> None:
        """Refuse a polynomial that overflows the single precision in which `SVC` caches it."""
        if self.kernel != "poly":
            return
        # Pixels are not negative, so every x·z lies between 0 and the largest x·x.
        largest_product = np.einsum("ij,ij->i", features, features).max()
        base = max(abs(self.offset), abs(self.gamma * float(largest_product) + self.offset))
        if base > float(np.finfo(np.float32).max) ** (1 / self.degree):
            raise MnistError(f"the kernel overflows ({self}); lower the degree, gamma or offset")

    def _library_parameters(self) -> dict[str, float]:
        return {"gamma": self.gamma, "degree": self.degree, "coef0": self.offset}


def scale_gamma(features: Floats) -> float:
    """The value that scikit-learn calls gamma="scale"."""
    variance = float(features.var())
    return 1 / (features.shape[1] * variance) if variance else 1.0
