"""The two steps that follow any choice of neighbours: weights, and then coordinates."""

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from scipy.sparse.linalg import ArpackNoConvergence, LinearOperator, eigsh, splu

from puppet.mpeg4 import Floats

_SHIFT = 1e-10  # the cost matrix is singular: moving every sample alike costs nothing
_NUMBERS_AT_ONCE, _FACTORED_AT_ONCE = 2**22, 2000


def reconstruction_weights(
    samples: Floats,
    known: Floats,
    neighbours: NDArray[np.intp],
    used: NDArray[np.bool_],
    reg: float,
) -> sparse.csr_array:
    """Return weights, summing to one, that best rebuild each sample from its `used` neighbours."""
    count = neighbours.shape[1]
    grams, step = np.empty((len(samples), count, count)), _NUMBERS_AT_ONCE // known[:count].size + 1
    for rows in (slice(n, n + step) for n in range(0, len(samples), step)):
        offsets = (known[neighbours[rows]] - samples[rows, None]) * used[rows, :, None]
        grams[rows] = offsets @ offsets.swapaxes(1, 2)
    sizes = np.trace(grams, axis1=1, axis2=2)[:, None, None]
    grams = grams / np.where(sizes > 0, sizes, 1) + reg * np.eye(count)
    weights = np.linalg.solve(grams, 1.0 * used[..., None])[..., 0]
    weights /= np.where(used.any(axis=1), weights.sum(axis=1), 1)[:, None]
    places = (np.nonzero(used)[0], neighbours[used])
    return sparse.csr_array((weights[used], places), (len(samples), len(known)))


def embedded(weights: sparse.csr_array, dimensions: int) -> Floats:
    """Return centred coordinates of unit covariance that the same weights best rebuild.

    Dimensions beyond those that so few samples span are zero.
    """
    count = weights.shape[0]
    places, found = np.zeros((count, dimensions)), min(dimensions, count - 1)
    if not found:
        return places
    misfit = sparse.eye_array(count) - weights
    cost = (misfit.T @ misfit).tocsc()
    vectors = _cheapest_by_products(cost, found) if count > _FACTORED_AT_ONCE else None
    if vectors is None:
        vectors = _cheapest_by_factors(cost, found)
    signs = np.sign(vectors[abs(vectors).argmax(axis=0), range(found)])
    places[:, :found] = vectors * signs * np.sqrt(count)
    return places


def _cheapest_by_products(cost: sparse.csc_array, count: int) -> Floats | None:
    """This converges where samples fill many dimensions, which is where factors would be dense."""
    centring = LinearOperator(cost.shape, lambda x: cost @ x + x.mean(), dtype=float)
    try:
        return eigsh(
            centring, count, which="SA", v0=_start(cost), ncv=2 * count + 30, maxiter=300, tol=1e-4
        )[1]
    except ArpackNoConvergence:
        return None


def _cheapest_by_factors(cost: sparse.csc_array, count: int) -> Floats:
    shifted = cost + _SHIFT * sparse.eye_array(cost.shape[0], format="csc")
    factors = splu(shifted, "MMD_AT_PLUS_A", 0, options={"SymmetricMode": True})

    def solved(vector: Floats) -> Floats:
        answer = factors.solve(vector - vector.mean())
        return answer - answer.mean()

    inverse = LinearOperator(cost.shape, solved, dtype=float)
    return eigsh(inverse, count, v0=_start(cost))[1][:, ::-1]


def _start(cost: sparse.csc_array) -> Floats:
    return np.random.default_rng(0).normal(size=cost.shape[0])
