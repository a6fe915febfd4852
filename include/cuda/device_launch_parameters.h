// passlens.cuh has `threadIdx` and its kin.
#pragma once
