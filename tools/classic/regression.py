"""The two linear fits that everything else is made with."""

import numpy as np
from scipy import linalg
from sklearn.linear_model import LogisticRegression

from puppet.mpeg4 import Floats

_TOLERATED = 1.3  # times the median error, beyond which an example counts for less and less


def ridge(terms: Floats, wanted: Floats, stiffness: float) -> Floats:
    """Fit twice, the second time with less heed to what the first got badly wrong.

    The last term is the constant 1.
    """
    mean = np.r_[terms[:, :-1].mean(axis=0), 0].astype(np.float32)
    centred, wanted = terms - mean, wanted.astype(np.float32)
    rough = _solved(centred[::2], wanted[::2], stiffness)
    errors = np.linalg.norm(wanted - centred @ rough, axis=1)
    heed = 1 / np.sqrt(1 + (errors / (_TOLERATED * np.median(errors))) ** 2)
    heed = (heed / np.sqrt(np.mean(heed**2)))[:, None]
    centred *= heed
    weights = _solved(centred, wanted * heed, stiffness)
    weights[-1] -= mean @ weights
    return weights


def _solved(terms: Floats, wanted: Floats, stiffness: float) -> Floats:
    normal = linalg.blas.ssyrk(1.0, terms.T)
    normal[np.diag_indices(len(normal) - 1)] += stiffness * len(terms)
    return linalg.cho_solve(linalg.cho_factor(normal), terms.T @ wanted)


def log_odds(faces: Floats, others: Floats, looseness: float) -> Floats:
    """Return the weights that tell faces from others, with the offset last."""
    terms = np.vstack([faces, others])
    mean = terms.mean(axis=0)
    terms -= mean
    model = LogisticRegression(C=looseness, class_weight="balanced", max_iter=300, tol=1e-3)
    model.fit(terms, np.arange(len(terms)) < len(faces))
    return np.r_[model.coef_[0], model.intercept_ - mean @ model.coef_[0]].astype(np.float32)


def components(rows: Floats, count: int) -> Floats:
    """Return the principal directions about zero, a row each."""
    return np.linalg.eigh(rows.T.astype(float) @ rows)[1].T[::-1][:count].astype(np.float32)
