"""From labelled texts to a model: recipes, folds, candidates, selection and the tree."""
