//! Recipes, their type check and their evaluation.
