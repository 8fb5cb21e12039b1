"""The thesis's polynomial one-against-one SVM, for the expressions of one person."""

from collections import Counter

import numpy as np
from numpy.typing import ArrayLike, NDArray
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.svm import SVC
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted, column_or_1d, validate_data

from puppet.emotion.dlle import DLLE
from puppet.mpeg4 import Floats

FEATURES = ("raw", "both", "embedding")  # the simplest first
MOST_FOLDS = 5
CHOSEN_FROM_A_CLASS = 60  # samples. Embedding more, once for each fold, soon takes minutes
_DECORRELATION = 0.2  # a few samples say little about how features vary together


class PersonalClassifier(ClassifierMixin, BaseEstimator):  # type: ignore[misc]
    """An SVM on a DLLE embedding, the raw features, or both.

    With `features="auto"`, cross-validation chooses, and a later one of raw, both and embedding
    must win by more than its standard error. `features_` and `cv_scores_` say how that came out.
    The choice is made on at most 60 samples of each class.
    """

    def __init__(
        self, features: str = "auto", *, n_components: int = 6, degree: int = 2, C: float = 1.0
    ) -> None:
        self.features, self.n_components, self.degree, self.C = features, n_components, degree, C

    def fit(
        self, X: ArrayLike, y: ArrayLike, groups: ArrayLike | None = None
    ) -> PersonalClassifier:
        """Samples of one group, such as the frames of a take, are left out together."""
        if self.features not in ("auto", *FEATURES):
            raise ValueError(f"features must be auto, {', '.join(FEATURES)}; got {self.features!r}")
        samples, labels = validate_data(self, X, y, dtype=np.float64)
        check_classification_targets(labels)
        self.classes_, numbers = np.unique(labels, return_inverse=True)
        if len(self.classes_) < 2:
            raise ValueError("it needs samples of two classes or more, and got 1 class")
        self.features_, self.cv_scores_ = self.features, dict[str, float]()
        if self.features == "auto":
            takes = np.arange(len(labels)) if groups is None else column_or_1d(groups)
            few = _at_most(CHOSEN_FROM_A_CLASS, numbers)
            self._choose(samples[few], numbers[few], dealt(numbers[few], takes[few]))
        self._fit_space(samples, numbers, embed=self.features_ != "raw")
        self.svm_ = self._svm().fit(_terms(self.features_, *self._known(samples)), numbers)
        return self

    def predict(self, X: ArrayLike) -> NDArray[np.generic]:
        check_is_fitted(self)
        samples = validate_data(self, X, dtype=np.float64, reset=False)
        return self.classes_[self.svm_.predict(_terms(self.features_, *self._placed(samples)))]

    def _svm(self) -> SVC:
        return SVC(
            kernel="poly", degree=self.degree, coef0=1, gamma=1, C=self.C, class_weight="balanced"
        )

    def _choose(self, samples: Floats, numbers: NDArray[np.intp], folds: NDArray[np.intp]) -> None:
        self.features_, tested = FEATURES[0], folds >= 0
        right = Counter[str]()
        for out in (folds == fold for fold in np.unique(folds[tested])):
            rival = PersonalClassifier(**self.get_params())
            rival._fit_space(samples[~out], numbers[~out], embed=True)
            taught, new = rival._known(samples[~out]), rival._placed(samples[out])
            for features in FEATURES:
                svm = self._svm().fit(_terms(features, *taught), numbers[~out])
                right[features] += (svm.predict(_terms(features, *new)) == numbers[out]).sum()
        for features, count in right.items():
            score = self.cv_scores_[features] = float(count / tested.sum())
            best = self.cv_scores_[self.features_]
            if score - best > np.sqrt(best * (1 - best) / tested.sum()):
                self.features_ = features

    def _fit_space(self, samples: Floats, numbers: NDArray[np.intp], embed: bool) -> None:
        self._fit_scale(samples, numbers)
        self.dlle_ = DLLE(self.n_components).fit(self._scaled(samples)) if embed else None

    def _fit_scale(self, samples: Floats, numbers: NDArray[np.intp]) -> None:
        """Shrink the directions in which takes of the same expression differ."""
        rooted = _rooted(samples)
        means = np.array([rooted[numbers == n].mean(axis=0) for n in range(numbers.max() + 1)])
        within = rooted - means[numbers]
        spread = np.sqrt(
            within.var(axis=0) + within.var(axis=0).mean() + 1e-3 * rooted.var() + 1e-12
        )
        _, sizes, self._axes = np.linalg.svd(within / spread, full_matrices=False)
        shares = sizes**2 * len(spread) / max((sizes**2).sum(), 1e-12)
        self._shrinks = 1 - 1 / np.sqrt(1 + shares * _DECORRELATION / (1 - _DECORRELATION))
        self._middle, self._spread = rooted.mean(axis=0), spread
        self._spread = spread * (np.sqrt((self._scaled(samples) ** 2).sum(axis=1).mean()) or 1)

    def _scaled(self, samples: Floats) -> Floats:
        even = (_rooted(samples) - self._middle) / self._spread
        return even - (even @ self._axes.T * self._shrinks) @ self._axes

    def _known(self, samples: Floats) -> tuple[Floats, Floats | None]:
        """As `_placed`, for the samples that it was fitted to."""
        return self._scaled(samples), None if self.dlle_ is None else self.dlle_.embedding_

    def _placed(self, samples: Floats) -> tuple[Floats, Floats | None]:
        scaled = self._scaled(samples)
        return scaled, None if self.dlle_ is None else self.dlle_.transform(scaled)


def _terms(features: str, scaled: Floats, places: Floats | None) -> Floats:
    """Each choice has a mean square length of one."""
    if features == "raw" or places is None:
        return scaled
    places = places / np.sqrt(places.shape[1])
    return places if features == "embedding" else np.c_[scaled, places] / np.sqrt(2)


def dealt(labels: NDArray[np.generic], takes: NDArray[np.generic]) -> NDArray[np.intp]:
    """Return a fold for each sample, or -1 where its class has no other take to learn from."""
    folds = np.full(len(labels), -1)
    for own in (labels == label for label in np.unique(labels)):
        _, turns = np.unique(takes[own], return_inverse=True)
        if turns.any():
            folds[own] = turns % MOST_FOLDS
    return folds


def _at_most(count: int, numbers: NDArray[np.intp]) -> NDArray[np.intp]:
    """Return the places of so many samples of each class, evenly spread."""
    classes = (np.flatnonzero(numbers == number) for number in np.unique(numbers))
    return np.unique(
        [own[np.linspace(0, len(own) - 1, count).round().astype(int)] for own in classes]
    )


def _rooted(samples: Floats) -> Floats:
    """Which muscles move says more than how far, so strong takes are brought near mild ones."""
    return np.sign(samples) * np.sqrt(abs(samples))
