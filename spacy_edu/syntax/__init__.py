"""Sentences with trees and tags: from our chart, a benepar model, the caller, or none."""
