import { hasToken, setToken } from '../api.js';
import { textOf } from '../parts/dialog.js';
import { Problem } from '../parts/layout.js';

export function SignIn() {
  return (
    <main class="sign-in">
      <form
        class="panel"
        onSubmit={(event) => {
          event.preventDefault();
          setToken(textOf(new FormData(event.currentTarget), 'token'));
        }}
      >
        <img src="icon.svg" alt="" width="40" height="40" />
        <h1>Sign in to Sluice</h1>
        <Problem error={hasToken() ? 'that token was refused' : null} />
        <label>
          Token
          <input name="token" type="password" autocomplete="current-password" pattern="\s*[!-~]+\s*" required />
          <small>The SLUICE_TOKEN that the server was started with. It is kept in this browser.</small>
        </label>
        <button type="submit" class="solid">
          Sign in
        </button>
      </form>
    </main>
  );
}
