from contextlib import suppress

import pytest
import torch
from torch.autograd import grad
from torch.autograd.functional import jacobian
from torch.func import jacrev, vmap
from torch.utils.checkpoint import checkpoint

from coursekit.gradient_steps import GradientSteps
from coursekit.training import train

X = torch.randn(40, 3, generator=torch.Generator().manual_seed(0))
TARGET = X @ torch.tensor([1.0, -2.0, 0.5]) + torch.linspace(-1, 1, 40)


def loss(w):
    return (X @ w - TARGET).square().mean()


def adam(w):
    train([w], lambda: loss(w), steps=50, lr=0.1)


def lbfgs(w):
    optimiser = torch.optim.LBFGS([w], lr=0.2)

    def closure():
        optimiser.zero_grad()
        (value := loss(w)).backward()
        return value

    optimiser.step(closure)


def no_optimiser(w):
    for _ in range(50):
        w = w - 0.1 * torch.autograd.grad(loss(w), w)[0]


def no_autograd(w):
    for _ in range(100):
        w = w - 0.1 * X.T @ (X @ w - TARGET) / len(X)


def closed_form(w):
    w.data = torch.linalg.solve(X.T @ X, X.T @ TARGET)


def closed_form_then_adam(w):
    closed_form(w)
    adam(w)


def never_steps(w):
    for _ in range(200):
        loss(w).backward()


def watched(fit):
    with GradientSteps() as steps:
        fit(torch.zeros(3, requires_grad=True))
    return steps


@pytest.mark.parametrize("fit", [adam, lbfgs, no_optimiser, no_autograd])
def test_any_way_of_taking_gradient_steps_counts(fit):
    assert watched(fit)


@pytest.mark.parametrize("fit", [closed_form, closed_form_then_adam, never_steps])
def test_a_fit_that_owes_nothing_to_gradient_steps_does_not(fit):
    assert not watched(fit)


def code(w, x):
    return torch.tanh(x * w)


PENALTIES = {
    "vmap": lambda w: vmap(jacrev(lambda x: code(w, x)))(X),
    "vectorised": lambda w: jacobian(lambda x: code(w, x), X[0], create_graph=True, vectorize=True),
    "by rows": lambda w: jacobian(lambda x: code(w, x), X[0], create_graph=True),
    "checkpoint": lambda w: checkpoint(code, w, X, use_reentrant=True),
}


@pytest.mark.parametrize("penalty", PENALTIES.values(), ids=PENALTIES)
def test_the_passes_inside_a_penalty_are_not_taken_for_steps(penalty):
    steps = watched(
        lambda w: train([w], lambda: loss(w) + 0.01 * penalty(w).square().mean(), steps=50, lr=0.1)
    )
    assert steps
    assert len(steps.losses) == 50


def test_nor_are_they_when_the_steps_use_grad_too():
    def fit(w):
        for _ in range(50):
            w = w - 0.1 * grad(loss(w) + 0.01 * PENALTIES["by rows"](w).square().mean(), w)[0]

    steps = watched(fit)
    assert steps
    assert len(steps.losses) == 50


def forgets_to_clear(w):
    optimiser = torch.optim.Adam([w], lr=0.1)
    for _ in range(50):
        loss(w).backward()
        optimiser.step()


def zeroes_by_hand(w):
    for _ in range(50):
        loss(w).backward()
        w.data -= 0.1 * w.grad
        w.grad.zero_()


def new_weights_each_step(w):
    for _ in range(50):
        loss(w).backward()
        w = (w - 0.1 * w.grad).detach().requires_grad_()


def accumulates_on_purpose(w):
    optimiser = torch.optim.Adam([w], lr=0.1)
    for _ in range(5):
        optimiser.zero_grad()
        for _ in range(12):
            loss(w).backward()
        optimiser.step()


def leaves_an_inputs_gradient(w):
    scale = torch.ones((), requires_grad=True)
    train([w], lambda: scale * loss(w), steps=50, lr=0.1)


def test_gradients_that_are_never_cleared_are_noticed():
    assert watched(forgets_to_clear).never_cleared


@pytest.mark.parametrize(
    "fit",
    [
        *(adam, lbfgs, no_optimiser, no_autograd, closed_form),
        *(zeroes_by_hand, new_weights_each_step, accumulates_on_purpose, leaves_an_inputs_gradient),
    ],
)
def test_no_other_run_is_accused_of_it(fit):
    assert not watched(fit).never_cleared


def backward_then_grad(w):
    loss(w).backward()
    for _ in range(50):
        w = w - 0.1 * grad(loss(w), w)[0]


def on_a_chosen_device(w):
    with torch.device("cpu"):
        adam(w)


def fails_midway(w):
    adam(w)
    raise ValueError


@pytest.mark.parametrize("fit", [backward_then_grad, on_a_chosen_device, no_autograd, fails_midway])
def test_pytorch_is_left_as_it_was_found(fit):
    backward = torch.Tensor.backward
    with suppress(ValueError), GradientSteps() as steps:
        fit(w := torch.zeros(3, requires_grad=True))
    passes = len(steps.losses)
    loss(w).backward()
    assert steps
    assert (len(steps.losses), torch.Tensor.backward) == (passes, backward)
    assert not torch.overrides.has_torch_function([w])
