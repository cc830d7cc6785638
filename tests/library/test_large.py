import hboa


def test_the_defaults_solve_a_problem_on_which_the_papers_window_freezes():
    assert hboa.optimize("dec3", 600, seed=1, max_evaluations=3 * 10**6).solved


def test_a_run_resumes_with_its_narrowed_windows(tmp_path):
    problem = hboa.problem("dec3", 600)
    whole = hboa.optimize(problem, seed=1)
    optimizer = hboa.Optimizer(problem, seed=1, max_evaluations=whole.evaluations - 500)
    optimizer.run()
    optimizer.save(tmp_path / "run.npz")
    resumed = hboa.Optimizer.load(tmp_path / "run.npz", problem, max_evaluations=None).run()
    assert (resumed.digest, resumed.evaluations) == (whole.digest, whole.evaluations)
