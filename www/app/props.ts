import type { Catalogue } from "../../pkg/records/viewer.js";
import type { Go, Route } from "./route.js";

/** What each view of a source gets. */
export interface ViewProps {
  source: string;
  /** Grows when the source has. */
  revision: number;
  /** Whether some of its records may be still to come. */
  isLoading: boolean;
  /** Whether its records say what toolweir would have done with a run, not what it did. */
  isReplay: boolean;
  catalogue: Catalogue;
  route: Route;
  go: Go;
}
