(* The collector runs inside grow, and finds the roots of its callers by their return addresses. *)
let grow count = List.length (List.init count (fun i -> Some i)) + 1

let () =
  let sum = ref 0 in
  for _ = 1 to 200 do
    sum := !sum + grow 20000
  done;
  exit (if !sum = 200 * 20001 then 0 else 1)
