import numpy as np
import pytest
from sklearn.linear_model import LogisticRegression, Ridge
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import MinMaxScaler, StandardScaler
from sklearn.svm import SVC, LinearSVC

from selector.errors import ModelError
from selector.graph import Graph
from tests.training.made_up import contents, make_rows
from training.fit import graphs

pytestmark = pytest.mark.filterwarnings("ignore::FutureWarning")

X = np.random.default_rng(0).normal(size=(80, 3)).astype(np.float32)
Y = X[:, 0] + X[:, 1] > 0
VALUES = X.reshape(-1, 2, 3)  # [rows, engines, features]


@pytest.fixture
def wrong_sign(monkeypatch):
    """Call it to have the converter hand back the other class's score."""
    real = graphs._convert

    def swapped(*arguments, column):
        return real(*arguments, column=1 - column)

    return lambda: monkeypatch.setattr(graphs, "_convert", swapped)


@pytest.mark.parametrize("kind", [SVC, LinearSVC])
def test_an_svm_is_exported_with_its_sign_or_not_at_all(kind, wrong_sign):
    svm = make_pipeline(StandardScaler(), kind()).fit(X, Y)
    (scores,) = Graph(graphs.export_svm(svm, VALUES))(x=X)
    np.testing.assert_allclose(scores, svm.decision_function(X), atol=1e-4)
    wrong_sign()
    with pytest.raises(ModelError, match="other scores"):
        graphs.export_svm(svm, VALUES)


def test_so_is_the_calibrator(wrong_sign):
    calibrator = LogisticRegression().fit(X, Y)
    (chances,) = Graph(graphs.export_calibrator(calibrator, X))(x=X)
    np.testing.assert_allclose(chances, calibrator.predict_proba(X)[:, 1], atol=1e-4)
    wrong_sign()
    with pytest.raises(ModelError, match="other scores"):
        graphs.export_calibrator(calibrator, X)


def test_the_quality_regression_is_exported_with_its_scalers():
    model = make_pipeline(MinMaxScaler(clip=True), StandardScaler(), Ridge()).fit(
        5 * X + 3, X[:, 0]
    )
    found = Graph(graphs.export_regression(model, X)).apply(9 * X)
    np.testing.assert_allclose(found, model.predict(9 * X), atol=1e-4)


def test_a_failed_check_publishes_nothing(train, model, wrong_sign):
    train(make_rows(80))
    before = contents(model)
    wrong_sign()
    done = train(make_rows(90), "--force")
    assert done.status == 1
    assert "nothing was published" in done.err
    assert contents(model) == before
