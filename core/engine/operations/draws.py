"""Random numbers for algorithms. `interface.RandomDraws` describes them."""

from ..backend import BACKEND

branch = BACKEND.draws.branch
uniforms = BACKEND.draws.uniforms
