"""Distributed Locally Linear Embedding, from chapter 3 of the thesis."""

from numbers import Integral, Real

import numpy as np
from numpy.typing import ArrayLike
from scipy import sparse
from sklearn.base import BaseEstimator, ClassNamePrefixFeaturesOutMixin, TransformerMixin
from sklearn.neighbors import NearestNeighbors
from sklearn.utils import check_scalar
from sklearn.utils.validation import check_is_fitted, validate_data

from puppet.emotion.embedding import embedded, reconstruction_weights
from puppet.mpeg4 import Floats

_IN_A_USUAL_KERNEL = 12
_BLOCK = 1000  # samples whose neighbours are held at once


class DLLE(ClassNamePrefixFeaturesOutMixin, TransformerMixin, BaseEstimator):  # type: ignore[misc]
    """LLE whose neighbours are spread out, the more so where samples are sparse.

    A sample ranks the others by distance, and cuts that list into `n_segments` whose lengths grow
    by a factor from `alpha`, where samples are densest, to `alpha + beta`. One neighbour stands for
    each. Density is counted within `radius`, which by default usually holds a dozen samples.
    """

    def __init__(
        self,
        n_components: int = 2,
        *,
        n_segments: int = 6,
        alpha: float = 1.0,
        beta: float = 1.0,
        radius: float | None = None,
        reg: float = 1e-2,
    ) -> None:
        self.n_components, self.n_segments, self.radius = n_components, n_segments, radius
        self.alpha, self.beta, self.reg = alpha, beta, reg

    def fit(self, X: ArrayLike, y: object = None) -> DLLE:
        self._check_parameters()
        given = validate_data(self, X, dtype=np.float64, ensure_min_samples=2)
        self.samples_, kept = np.unique(given, axis=0, return_inverse=True)
        count = len(self.samples_)
        self._index = NearestNeighbors().fit(self.samples_)
        usual = self._index.kneighbors(self.samples_, min(_IN_A_USUAL_KERNEL + 1, count))[0][:, -1]
        self.radius_ = self.radius or float(np.median(usual)) * (1 + 1e-6)
        crowds = np.concatenate([self._crowds(block) for block in _blocks(self.samples_)])
        self._crowd_range = crowds.min(), crowds.max()
        self.weights_ = self._weights(self.samples_, new=False)
        self._places = embedded(self.weights_, self.n_components)
        self.embedding_, self._n_features_out = self._places[kept.ravel()], self.n_components
        return self

    def fit_transform(self, X: ArrayLike, y: object = None) -> Floats:
        return self.fit(X).embedding_.copy()

    def transform(self, X: ArrayLike) -> Floats:
        """Place each sample among its neighbours' places, by the weights that rebuild it."""
        check_is_fitted(self)
        given = validate_data(self, X, dtype=np.float64, reset=False)
        return self._weights(given, new=True) @ self._places

    def _crowds(self, samples: Floats) -> Floats:
        near = self._index.radius_neighbors(samples, self.radius_, return_distance=False)
        return np.array([len(within) for within in near], float)

    def _weights(self, samples: Floats, new: bool) -> sparse.csr_array:
        blocks = [self._block_weights(block, new) for block in _blocks(samples)]
        return sparse.vstack(blocks, format="csr")

    def _block_weights(self, samples: Floats, new: bool) -> sparse.csr_array:
        least, most = self._crowd_range
        sparseness = ((most - self._crowds(samples)) / max(most - least, 1)).clip(0, 1)
        edges = segment_edges(self.alpha + self.beta * sparseness, self.n_segments)
        edges = np.minimum(edges, len(self.samples_)).astype(int)
        distances, ranked = self._index.kneighbors(samples, int(edges.max()))
        ranks = representatives(distances**2, edges)
        # The mean square distance to all samples, without visiting them (equation 3.6).
        mean = ((samples - self.samples_.mean(axis=0)) ** 2).sum(1) + self.samples_.var(0).sum()
        used = np.take_along_axis(distances, ranks, 1) ** 2 < mean[:, None]
        used[:, 0] = True
        used &= np.diff(edges) > 0
        if new:  # in the list's first place, where a known sample has itself
            known = (self.samples_[ranked[:, 0]] == samples).all(axis=1, keepdims=True)
            ranks, used = np.c_[0 * ranks[:, 0], ranks], np.c_[np.ones_like(known), used & ~known]
        neighbours = np.take_along_axis(ranked, ranks, 1)
        return reconstruction_weights(samples, self.samples_, neighbours, used, self.reg)

    def _check_parameters(self) -> None:
        for name, kind, least in (
            ("n_components", Integral, 1),
            ("n_segments", Integral, 1),
            ("alpha", Real, 1),
            ("beta", Real, 0),
            ("reg", Real, 1e-12),
        ):
            check_scalar(getattr(self, name), name, kind, min_val=least)
        if self.radius is not None:
            check_scalar(self.radius, "radius", Real, min_val=0, include_boundaries="neither")


def segment_edges(growths: Floats, count: int) -> Floats:
    """Return where each sample's segments start and the last ends, as in algorithm 1.

    Place 0 in its list is the sample itself.
    """
    k = np.arange(1, count + 2)
    return np.maximum(np.ceil(growths[:, None] ** k), 2) + k - 2


def representatives(squares: Floats, edges: np.ndarray) -> np.ndarray:
    """Return the place in each segment whose square distance is nearest the segment's mean."""
    places, chosen = np.arange(squares.shape[1]), []
    for start, end in zip(edges.T[:-1, :, None], edges.T[1:, :, None], strict=True):
        near = slice(min(start.min(), len(places) - 1), end.max())
        inside = (start <= places[near]) & (places[near] < end)
        mean = (squares[:, near] * inside).sum(1, keepdims=True) / np.maximum(end - start, 1)
        # In a segment of two, both are as near to the mean, and rounding must not choose.
        apart = abs(squares[:, near] - mean * (1 - 1e-6))
        chosen.append(near.start + np.where(inside, apart, np.inf).argmin(axis=1))
    return np.column_stack(chosen)


def _blocks(samples: Floats) -> list[Floats]:
    return np.split(samples, range(_BLOCK, len(samples), _BLOCK))
