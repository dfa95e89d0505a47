import js from '@eslint/js';
import { defineConfig } from 'eslint/config';
import globals from 'globals';
import typescript from 'typescript-eslint';

export default defineConfig(
  js.configs.recommended,
  { files: ['**/*.{ts,mts}'], extends: [typescript.configs.recommended] },
  {
    languageOptions: { globals: { ...globals.node, ...globals.browser } },
    linterOptions: { reportUnusedDisableDirectives: 'error' },
    rules: {
      eqeqeq: ['error', 'always', { null: 'ignore' }],
      'no-var': 'error',
      'prefer-const': 'error',
    },
  },
  {
    files: ['**/*.{js,mjs}'],
    rules: { 'no-unused-vars': ['error', { argsIgnorePattern: '^_', ignoreRestSiblings: true }] },
  },
  {
    // Emscripten pastes these into its glue.
    files: ['web/bindings/*.js'],
    languageOptions: {
      globals: {
        addToLibrary: 'readonly',
        callOf: 'readonly',
        Emval: 'readonly',
        getWasmTableEntry: 'readonly',
        HEAPU8: 'readonly',
        instantiateSync: 'writable',
        Module: 'readonly',
        registeredTypes: 'readonly',
      },
    },
  },
  {
    files: ['tests/js/fixtures/*.js'],
    languageOptions: { globals: { ...globals.audioWorklet, ...globals.serviceworker } },
  },
);
